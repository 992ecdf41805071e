import numpy as np

from extraction.pipeline.layout.column_edges import column_edges
from extraction.pipeline.layout.regions import TextLine
from extraction.pipeline.layout.segmentation import NAMES, SegmentationMaps


def edges_of(rules, writing, faint=slice(0), belief=0.4):
    maps = SegmentationMaps(*np.zeros((len(NAMES), 300, 400), np.float32))
    maps.body[:] = 1
    maps.column_edge[:, rules] = 1
    maps.column_edge[:, faint] = belief
    for left, right in writing:
        maps.writing[10::15, left:right] = 1
    lines = [TextLine(left, right, y) for left, right in writing for y in range(10, 300, 15)]
    return column_edges(maps, 0, 0, 300, lines, pitch=15)


def test_a_margin_is_a_column_only_if_it_is_written_in():
    assert edges_of([40, 200, 340], [(10, 30), (50, 150)]) == [0, 40, 200, 340]


def test_a_double_rule_is_one_edge_but_an_unused_column_stays():
    assert edges_of([40, 200, 208, 240, 340], [(50, 150), (250, 300)]) == [40, 204, 240, 340]


def test_a_faint_rule_is_an_edge_only_if_the_writing_heeds_it():
    rules = [40, 200, 260, 340]
    assert edges_of(rules, [(45, 95), (105, 190)], faint=[100]) == [40, 100, 200, 260, 340]
    assert edges_of(rules, [(45, 190)], faint=[100]) == rules
    assert edges_of(rules, [(45, 190)], faint=[300]) == rules


def test_an_unruled_table_is_parted_at_its_lanes_but_prose_is_not():
    assert edges_of([], [(10, 30), (50, 200), (240, 320)]) == [0, 40, 220, 399]
    assert edges_of([], [(10, 380)]) == []


def test_a_plain_lane_among_rules_is_an_edge_if_a_trace_of_one_is_seen():
    rules, writing = [40, 260, 340], [(45, 95), (115, 250)]
    assert edges_of(rules, writing) == rules
    assert edges_of(rules, writing, faint=[105], belief=0.15) == [40, 105, 260, 340]
