"""The `[mqtt]` table."""

from typing import ClassVar

from pydantic import Field, FilePath, SecretStr

from monitor_plugins.services import OffUnlessSet


class MqttOptions(OffUnlessSet):
    needs: ClassVar[tuple[str, ...]] = ("host",)

    host: str = ""
    port: int | None = Field(None, ge=1, le=65535)
    prefix: str = Field("meeting-monitor", pattern=r"^[^+#$/\x00]+(/[^+#/\x00]+)*$")
    username: str | None = None
    password: SecretStr | None = None
    tls: bool = False
    ca_file: FilePath | None = None
    certificate_file: FilePath | None = None
    key_file: FilePath | None = None
    client_id: str | None = None

    @property
    def uses_tls(self) -> bool:
        return self.tls or self.port == 8883 or bool(self.ca_file or self.certificate_file)
