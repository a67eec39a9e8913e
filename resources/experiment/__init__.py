"""All that the user has chosen, the changes to it, and the file that saves it."""
