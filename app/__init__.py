"""evalmargin. This package is internal: the public interface is the command line, the settings and HTTP."""
