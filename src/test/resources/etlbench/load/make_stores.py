"""Writes the HDF5 files beside this script, with pandas 3.1, PyTables and h5py. Hdf5IT holds what they must load as."""

import datetime
import decimal
import os
import subprocess
import warnings

import h5py
import numpy
import pandas

warnings.simplefilter("ignore")
os.chdir(os.path.dirname(os.path.abspath(__file__)))


class Trap:
    """Unpickling this would make a file."""

    def __reduce__(self) -> tuple[object, ...]:
        return subprocess.call, (["touch", "pickle-ran"],)


times = pandas.to_datetime(["2020-01-02 03:04:05.678", None])
frame = pandas.DataFrame(
    {
        "Id": [1, 2],
        "score": [1.0, numpy.nan],
        "name": ["é", None],
        "ok": [True, False],
        "at": times,
        "zoned": times.tz_localize("Europe/Paris"),
        "took": pandas.to_timedelta([90, None], unit="s"),
    }
)
objects = {
    "day": [datetime.date(2020, 1, 2), None],
    "price": [decimal.Decimal("1.50"), pandas.NA],
    "tags": [["a", 1], {"b": numpy.float64(2.5)}],
}
with pandas.HDFStore("frames.h5", "w") as store:
    store.put("fixed", frame)
    store.put("table", frame, format="table", data_columns=["name"], index=False)
    store.put("objects", pandas.DataFrame(objects))
    store.put("categories", pandas.DataFrame({"c": pandas.Categorical(["x", None, "y"])}), format="table", index=False)
    store.put("levels/fixed", frame.set_index(["Id", "ok"])[["score"]])
    store.put("levels/table", frame.set_index(["Id", "ok"])[["score"]], format="table", index=False)
    store.put("series", frame.set_index("at")["score"])
    store.put("empty", frame[["Id"]].iloc[:0])

with pandas.HDFStore("odd.h5", "w") as store:
    store.put("trap", pandas.DataFrame({"id": [1], "trap": [Trap()]}))
    store.put("child", pandas.DataFrame({"id": [1, 2], "parent": [7.0, numpy.nan]}))
    store.put("parent", pandas.DataFrame({"id": [7]}))

numbers = pandas.DataFrame({"n": numpy.arange(100_000) % 1000, "half": numpy.arange(100_000) % 7 / 2}).set_index("n")
for library in ["blosc", "blosc:lz4", "blosc:zstd", "blosc:zlib", "zlib", "bzip2"]:
    rows = numbers if library == "blosc" else numbers.iloc[:3000]
    key = f"packed/{library.replace(':', '_')}"
    rows.to_hdf("odd.h5", key=key, format="table", complib=library, complevel=9, index=False)

with h5py.File("compound.h5", "w") as file:
    kind = numpy.dtype(
        [
            ("big", ">u8"),
            ("half", "f2"),
            ("nan", "f8"),
            ("code", "S4"),
            ("note", h5py.string_dtype()),
            ("ok", "?"),
            ("colour", h5py.enum_dtype({"red": 1, "blue": 2}, "i1")),
            ("pair", "i2", (2,)),
            ("point", [("x", "f4"), ("y", "u1")]),
        ]
    )
    rows = numpy.array([(2**63, 1.5, numpy.nan, b"ab", "né", True, 2, (1, -2), (0.5, 200))], kind)
    file.create_dataset("readings", data=rows)
    file.create_dataset("matrix", data=numpy.zeros((2, 2)))

# PyTables reserves a megabyte for each pickle.
subprocess.check_call(["gzip", "-9nf", "frames.h5", "odd.h5", "compound.h5"])
