"""Ratings with intervals from a table of votes, by arena-rank: arena_ratings.py VOTES.csv"""

import json
import sys

import pandas as pd
from arena_rank.models.bradley_terry import BradleyTerry
from arena_rank.utils.data_utils import PairDataset

dataset = PairDataset.from_pandas(pd.read_csv(sys.argv[1]))
found = BradleyTerry(n_competitors=len(dataset.competitors)).compute_ratings_and_cis(dataset)
columns = (found[key].tolist() for key in ("ratings", "rating_lower", "rating_upper"))
print(json.dumps(dict(zip(found["competitors"], zip(*columns, strict=True), strict=True))))
