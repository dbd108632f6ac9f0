from agents.schemas import Schema
SCHEMA = Schema()
