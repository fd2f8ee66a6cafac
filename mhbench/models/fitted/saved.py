"""Reading a model's file, which never runs code."""

import io
import json
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile

import numpy as np

from mhbench.data.dataset import Schema
from mhbench.data.preparation import Preparation
from mhbench.errors import UserError
from mhbench.models import MODELS
from mhbench.models.base import Fit
from mhbench.models.decomposition import DECOMPOSITIONS
from mhbench.models.decomposition.summed import Summed
from mhbench.models.fitted.calibration import Calibration
from mhbench.models.fitted.intervals import Intervals
from mhbench.models.fitted.pipeline import Pipeline
from mhbench.models.fitted.writing import FORMAT

PREDICTORS = {model.saved_as.kind: model.saved_as for model in MODELS.values() if model.saved_as}


def load(path: Path) -> Pipeline:
    path = path.expanduser()
    if not path.is_file():
        raise UserError.of("modelling.no_model_file", path=path)
    with path.open("rb") as file:
        return read(file, path)


def read(file: BinaryIO, name: object) -> Pipeline:
    """`name` is what an error calls the file."""
    try:
        _verify(file)
        arrays = dict(np.lib.npyio.NpzFile(file, allow_pickle=False))
        return _model(json.loads(arrays["header"].item()), arrays)
    except UserError:
        raise
    except Exception:  # A damaged zip raises errors of a dozen kinds.
        raise UserError.of("modelling.damaged_model", path=name) from None


def about(path: Path) -> dict[str, Any]:
    """Its method, scores and targets, without a look at its arrays."""
    try:
        with np.load(path, allow_pickle=False) as arrays:
            header = json.loads(arrays["header"].item())
        return dict(header["about"], targets=header["schema"]["targets"])
    except Exception:
        raise UserError.of("modelling.damaged_model", path=path) from None


def is_model(path: Path) -> bool:
    with suppress(UserError):
        return bool(load(path))
    return False


def _verify(file: BinaryIO) -> None:
    """NumPy may stop short of a checksum, and a damaged directory may hide the last arrays."""
    archive = ZipFile(file)
    archive.getinfo("header.npy")
    file.seek(-12, io.SEEK_END)  # A zip counts its entries here.
    if int.from_bytes(file.read(2), "little") != len(archive.namelist()) or archive.testzip():
        raise BadZipFile


def _model(header: dict[str, Any], arrays: dict[str, Any]) -> Pipeline:
    if header["format"] > FORMAT:
        raise UserError.of("modelling.newer_model", format=header["format"])

    schema = Schema.from_json(header["schema"])

    def fields(part: str) -> dict[str, Any]:
        own = {k.partition(".")[2]: v for k, v in arrays.items() if k.startswith(f"{part}.")}
        return {key: value if value.ndim else value.item() for key, value in own.items()}

    def pipeline(outline: dict[str, Any], prefix: str) -> Pipeline:
        if outline["predictor"] == Summed.kind:
            name, settings = outline["decomposition"]
            parts = [pipeline(part, f"{k}-") for k, part in enumerate(outline["parts"])]
            predictor = Summed(DECOMPOSITIONS[name](**settings), parts)
        else:
            predictor = PREDICTORS[outline["predictor"]](**fields(f"{prefix}predictor"))
        calibration = Calibration(**outline["calibration"]) if outline.get("calibration") else None
        preparation = Preparation(**fields(f"{prefix}preparation"))
        intervals = Intervals(**own) if (own := fields(f"{prefix}intervals")) else None
        return Pipeline(schema, preparation, Fit(predictor), calibration, intervals)

    return pipeline(header, "")
