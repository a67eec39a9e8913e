"""What the views draw, worked out on the worker thread. Nothing here touches a widget."""
