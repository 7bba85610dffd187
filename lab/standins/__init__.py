"""Behaviours for `ScriptedModel`. Each is a few rules that a learner can read."""
