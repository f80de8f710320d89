"""What the user chose: flags, the job file and folder settings."""
