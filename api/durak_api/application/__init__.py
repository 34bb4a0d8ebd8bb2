"""The `eventsourcing` application, through which every event is saved and loaded."""
