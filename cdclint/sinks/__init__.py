"""What sink connectors do: which tables each stream goes to, and how it arrives there."""
