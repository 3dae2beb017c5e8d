"""From expressions to lines of text or LaTeX."""
