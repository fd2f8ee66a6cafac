"""Print the seconds of one IntelELM run of 3,000 evaluations: peer.py ROWS.npy NODES."""

import sys
import time

import numpy as np
from intelelm import MhaElmRegressor
from threadpoolctl import threadpool_limits

rows = np.load(sys.argv[1])
model = MhaElmRegressor(
    layer_sizes=(int(sys.argv[2]),),
    act_name="sigmoid",
    obj_name="RMSE",
    optim="OriginalWOA",
    optim_params={"epoch": 99, "pop_size": 30},
    seed=0,
)
with threadpool_limits(1):
    start = time.perf_counter()
    model.fit(rows[:, :-1], rows[:, -1])
    print(time.perf_counter() - start)
