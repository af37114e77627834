"""Time a real server over HTTP."""
