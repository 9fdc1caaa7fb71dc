"""An open model that MedSum runs itself, in a child process."""
