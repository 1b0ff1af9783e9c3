"""The Kafka table engine."""
