"""Saving to and reading from an open store, as the server does."""

from durak_api import DurakApplication


def save(store, events, **conditions):
    DurakApplication(store=store).save(*events, **conditions)


def read(store, stream, **paging):
    return DurakApplication(store=store).raw_events.read(stream, **paging)
