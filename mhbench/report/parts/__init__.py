"""What a report is made of. These know neither a study nor a file format."""
