"""A model as one file: a zip of NumPy arrays and a JSON header, with no pickle."""

import io
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np

from mhbench.data.dataset import Schema
from mhbench.data.preparation import Preparation
from mhbench.errors import UserError
from mhbench.files import write_atomically
from mhbench.models.kelm import KernelModel
from mhbench.models.learner import Fit
from mhbench.models.network import Network
from mhbench.models.references import Plane
from mhbench.models.training import Model
from mhbench.models.trees import Trees

FORMAT = 1
PREDICTORS = {"network": Network, "kernel": KernelModel, "plane": Plane, "trees": Trees}


def save(model: Model, about: dict[str, Any], path: Path) -> None:
    """`about` says how the model was made; it is for people, and is not read back."""
    predictor = model.fit.predictor
    kind = next(name for name, each in PREDICTORS.items() if type(predictor) is each)
    header = {"format": FORMAT, "predictor": kind, "schema": asdict(model.schema), "about": about}
    parts = {"preparation": model.preparation, "predictor": predictor}
    arrays = {f"{name}.{k}": v for name, part in parts.items() for k, v in vars(part).items()}
    text = np.bytes_(json.dumps(header, default=float))
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, header=text, **arrays)
    write_atomically(path, buffer.getvalue())


def load(path: Path) -> Model:
    path = path.expanduser()
    if not path.is_file():
        raise UserError(f"There is no model file {path}. Make one with mhbench fit.")
    try:
        with path.open("rb") as file:
            arrays = dict(np.lib.npyio.NpzFile(file, allow_pickle=False))
        return _model(json.loads(arrays["header"].item()), arrays)
    except UserError:
        raise
    except (BadZipFile, ZlibError, EOFError, KeyError, TypeError, ValueError):
        raise UserError(f"{path} is not a model from mhbench fit, or it is damaged.") from None


def destination(file: str | Path) -> Path:
    """Where to save. An earlier model may be replaced, and nothing else."""
    path = Path(file).expanduser()
    if path.is_dir() or str(file).endswith(("/", "\\")):
        raise UserError(f"{path} is a folder. Give --out the name of a file.")
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as existing:
            if b"header.npy" not in existing.read(64):
                raise UserError(f"{path} is not a model, and would be lost. Choose another --out.")
    return path


def _model(header: dict[str, Any], arrays: dict[str, Any]) -> Model:
    if header["format"] > FORMAT:
        raise UserError(f"This model has format {header['format']}: upgrade mhbench to open it.")

    def fields(part: str) -> dict[str, Any]:
        own = {k.partition(".")[2]: v for k, v in arrays.items() if k.startswith(f"{part}.")}
        return {key: value if value.ndim else value.item() for key, value in own.items()}

    predictor = PREDICTORS[header["predictor"]](**fields("predictor"))
    schema = Schema.from_json(header["schema"])
    return Model(schema, Preparation(**fields("preparation")), Fit(predictor))
