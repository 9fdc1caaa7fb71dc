import pytest
from kombu import Connection


def test_messages_that_cannot_be_read_are_passed_over(tmp_path):
    for number, content in enumerate([b"", b'{"body": "W1s', b"\xff", b"[]", b"{}"]):
        (tmp_path / f"0_{number}.mining.msg").write_bytes(content)
    folders = {"data_folder_in": str(tmp_path), "data_folder_out": str(tmp_path)}
    with Connection(transport="medsum_site.spool:Transport", transport_options=folders) as broker:
        queue = broker.SimpleQueue("mining", no_ack=True)
        queue.put([7])
        assert queue.get_nowait().payload == [7]
        with pytest.raises(queue.Empty):
            queue.get_nowait()
    assert list(tmp_path.iterdir()) == []
