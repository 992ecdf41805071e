def test_health_answers_under_any_host_name(client, db):
    answer = client.get("/health/", headers={"host": "10.0.0.7"})
    assert answer.json()["database"] is True
