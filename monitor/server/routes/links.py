import asyncio
from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel

from monitor.events import Name
from monitor.plugin import Access
from monitor.server.access import Admin, Anyone, TheHub

router = APIRouter(prefix="/api", tags=["access"])


class LinkRequest(BaseModel):
    role: Literal["view", "contribute", "vote", "coach"]
    name: Name | None = None


class NewLink(LinkRequest):
    link: str | None
    token: str


@router.get("/access")
async def get_access(access: Anyone) -> Access:
    """What the token allows."""
    return access


@router.post("/meetings/{meeting}/links", status_code=201)
async def create_link(meeting: str, wanted: LinkRequest, hub: TheHub, access: Admin) -> NewLink:
    """A token for one role in this meeting. It is shown only now."""
    link, token = await asyncio.to_thread(hub.store.links.create, meeting, wanted.role, wanted.name)
    return NewLink(role=wanted.role, name=wanted.name, link=link.link, token=token)


@router.get("/meetings/{meeting}/links")
async def list_links(meeting: str, hub: TheHub, access: Admin) -> list[Access]:
    return await asyncio.to_thread(hub.store.links.of, meeting)


@router.delete("/meetings/{meeting}/links/{link}", status_code=204)
async def revoke_link(meeting: str, link: str, hub: TheHub, access: Admin) -> None:
    await hub.revoke(meeting, link)
