"""Altinity's sink connector for ClickHouse, on Kafka Connect or in its lightweight form."""
