"""The `[forums]` table."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, SecretStr

from monitor.analyzer import Options
from monitor_plugins.fetching import Fetcher, checked_address, host_of, origin_of

Address = Annotated[str, AfterValidator(checked_address)]
Host = Annotated[str, AfterValidator(lambda host: host_of(host if "://" in host else f"https://{host}"))]


class Site(BaseModel):
    """A Discourse forum that needs a key, or sends webhooks."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    url: Annotated[Address, AfterValidator(lambda url: url.rstrip("/"))]
    api_key: SecretStr | None = None
    api_username: str = "system"
    webhook_secret: SecretStr | None = Field(None, min_length=12)  # as Discourse demands


class ForumOptions(Options):
    watch: tuple[Address, ...] = ()
    hosts: tuple[Host, ...] = ()
    discourse: tuple[Site, ...] = ()
    poll_seconds: float = Field(60, gt=0)
    requests_per_minute: int = Field(55, ge=1)

    def fetcher(self, also: Iterable[str] = ()) -> Fetcher:
        """For the hosts that these settings name anywhere, and those of the addresses in `also`."""
        addresses = [*self.watch, *(site.url for site in self.discourse), *also]
        keys = {
            origin_of(site.url): {"Api-Key": site.api_key.get_secret_value(), "Api-Username": site.api_username}
            for site in self.discourse
            if site.api_key
        }
        return Fetcher([*self.hosts, *map(host_of, addresses)], self.requests_per_minute, keys)
