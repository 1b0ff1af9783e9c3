"""The database while it is being replayed: what every dialect's statements edit."""
