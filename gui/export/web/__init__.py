"""One web page that plays a run, a comparison or a lesson."""
