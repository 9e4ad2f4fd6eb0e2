"""Tests against copies of the real sources, in the folder that PELE_TEST_DATA names."""
