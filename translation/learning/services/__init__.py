"""Every change that learning makes: to the memory, the doctors' queues and the live model."""
