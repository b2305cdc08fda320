import asyncio
from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import BaseModel, StringConstraints

from monitor.events import Name
from monitor.plugin import Access
from monitor.server.access import Admin, Holder, TheHub
from monitor.workspaces import workspace_of

router = APIRouter(prefix="/api", tags=["access"])


class LinkRequest(BaseModel):
    role: Literal["view", "contribute", "vote", "coach"]
    name: Name | None = None


class WorkspaceRequest(BaseModel):
    workspace: Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9_-]{0,39}$")]
    name: Name | None = None


class NewToken(BaseModel):
    link: str | None
    token: str


@router.get("/access")
async def get_access(access: Holder) -> Access:
    """What the token allows."""
    return access


@router.post("/meetings/{meeting}/links", status_code=201)
async def create_link(meeting: str, wanted: LinkRequest, hub: TheHub, access: Admin) -> NewToken:
    """A token for one role in this meeting. It is shown only now."""
    return await _create(hub, Access(wanted.role, meeting, name=wanted.name, workspace=workspace_of(meeting)))


@router.get("/meetings/{meeting}/links")
async def list_links(meeting: str, hub: TheHub, access: Admin) -> list[Access]:
    return await asyncio.to_thread(hub.store.tokens.of, meeting)


@router.delete("/meetings/{meeting}/links/{link}", status_code=204)
async def revoke_link(meeting: str, link: str, hub: TheHub, access: Admin) -> None:
    await hub.revoke(meeting, link)


@router.post("/tokens", status_code=201)
async def create_workspace_token(wanted: WorkspaceRequest, hub: TheHub, access: Admin) -> NewToken:
    """A token that creates and sees only its workspace's meetings. It is shown only now."""
    return await _create(hub, Access("admin", name=wanted.name, workspace=wanted.workspace))


@router.get("/tokens")
async def list_workspace_tokens(hub: TheHub, access: Admin) -> list[Access]:
    return await asyncio.to_thread(hub.store.tokens.of, None)


@router.delete("/tokens/{link}", status_code=204)
async def revoke_workspace_token(link: str, hub: TheHub, access: Admin) -> None:
    await hub.revoke(None, link)


async def _create(hub: TheHub, wanted: Access) -> NewToken:
    access, token = await asyncio.to_thread(hub.store.tokens.create, wanted)
    return NewToken(link=access.link, token=token)
