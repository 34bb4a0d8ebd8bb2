"""What is served for people: the web page, the explorer and the readable rules."""

from flask import Blueprint

pages = Blueprint("pages", __name__)
