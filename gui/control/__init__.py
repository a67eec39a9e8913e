"""What turns clicks and keys into changes, and changes into scenes."""
