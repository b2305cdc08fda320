"""MQTT: events in; alerts, readings and state out."""
