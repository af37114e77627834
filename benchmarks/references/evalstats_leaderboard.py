"""A leaderboard with paired tests in evalstats, at the fastest setting found: evalstats_leaderboard.py TABLE.csv"""

import sys

import evalstats
import pandas as pd

table = pd.read_csv(sys.argv[1], usecols=[0, 1, 2]).rename(columns={"item_id": "item"})
evalstats.compare(evalstats.load_from(table), factors="model", correction="holm")
