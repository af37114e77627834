from tests.comparing import bench

__all__ = ["bench"]
