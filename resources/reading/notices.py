"""The words for what a reader has to tell, by the notice's code."""

NOTICES: dict[str, str] = {}
