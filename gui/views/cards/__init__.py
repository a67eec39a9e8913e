"""One widget for each kind of card that a method can show. None of them knows a method."""
