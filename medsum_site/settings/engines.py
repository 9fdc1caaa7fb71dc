"""The engines other than the built-in one."""
