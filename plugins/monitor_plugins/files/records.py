"""The base of the models that check other programs' JSON."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    model_config = ConfigDict(defer_build=True, coerce_numbers_to_str=True, allow_inf_nan=False)
