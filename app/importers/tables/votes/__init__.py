"""Tables with a row for each vote on two models."""
