"""The base of the config's tables."""

from pydantic import BaseModel, ConfigDict


class Params(BaseModel):
    """A table of the config file. Each stage has one of its own."""

    model_config = ConfigDict(extra="forbid", frozen=True)
