"""The doctors' queues and Google Cloud Translation."""
