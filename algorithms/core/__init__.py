"""What a method is: its contract, its steps, and the forms of its explanations."""
