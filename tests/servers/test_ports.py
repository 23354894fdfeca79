"""The reservation on which every test's server depends."""

import socket

import pytest

from tests.support.ports import reserved_port


def test_a_reserved_port_is_kept_for_its_server_before_and_between_its_runs():
    address = ("127.0.0.1", reserved_port())
    for _ in range(2):
        with socket.socket() as other, pytest.raises(OSError, match="in use"):
            other.bind(address)
        with socket.create_server(address):
            pass
