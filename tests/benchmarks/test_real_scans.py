import cv2
import numpy as np

from benchmarks.real_scans import FIELDS, altered, observe, shares


def row(name, **values):
    blank = dict.fromkeys((*FIELDS, "doubtful"), "")
    return blank | {"side": "left", "name_text": name, "surname": name.split()[-1]} | values


def test_a_missed_entry_is_wrong_in_every_measure_and_a_false_one_lowers_precision():
    known = {"year": "1906", "place_id": "turku|kaarina", "males": "0", "day": "?"}
    labels = [row(name, **known) for name in ("Anna Aho", "Juho Kivi", "Erik Palm", "Liisa Ek")]
    records = [
        row("anna Aho.", year="1906", place_id="kaarina"),
        row("Summa"),
        row("Erik Polm", year="1906", place_id="salo", doubtful="surname:unreadable"),
        row("Liisa Ek", year="1907", place_id="turku", males="1", side="right"),
    ]
    assert shares(observe(labels, records)) == {
        "record_recall": 0.5,
        "record_precision": 0.5,
        "name_cer": round((8 + 1 + 7) / 30, 3),
        "surname": 0.25,
        "surname_sure": 0.25,
        "surname_sure_right": 1.0,
        "year": 0.5,
        "males": 0.5,
        "place_id": 0.25,
        "place_precision": 0.5,
        "usable": 0.25,
    }


def test_a_scan_is_resized_and_binarised_under_its_own_name(tmp_path):
    cv2.imwrite(str(scan := tmp_path / "uskela.jpg"), np.tile(np.arange(200, dtype=np.uint8), (100, 1)))
    copy = altered(scan, tmp_path, 0.5, binarise=True)
    image = cv2.imread(str(copy), cv2.IMREAD_GRAYSCALE)
    assert (copy.stem, image.shape, set(image.flat)) == ("uskela", (50, 100), {0, 255})
