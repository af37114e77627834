// The page after an upload is a series, a leaderboard or a table, so that is the address to bookmark or to send.
"use strict";

history.replaceState(history.state, "", document.currentScript.dataset.address);
