"""What an address of this process is: its library, its function and its instruction width."""
