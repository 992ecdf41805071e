from records.exports.admin import ReleaseAdmin

__all__ = ["ReleaseAdmin"]
