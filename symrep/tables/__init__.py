"""Reading users' tables as they are saved, and writing results."""
