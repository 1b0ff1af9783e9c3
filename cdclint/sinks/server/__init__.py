"""Debezium Server's own sinks, which take the place of Kafka."""
