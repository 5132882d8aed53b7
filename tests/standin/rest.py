"""The REST side of the stand-in."""

from __future__ import annotations

import itertools
import json
import mimetypes
from collections.abc import Awaitable, Callable

from aiohttp import BodyPartReader, web

from tests.standin import rules
from tests.standin.payloads import (
    ACK_LIMIT,
    APP,
    DATE,
    EPHEMERAL,
    FILE_LIMIT,
    LOADING,
    OWNER,
    TOKEN,
    Files,
    RefusedError,
    as_stored,
    json_response,
    require,
    snowflake,
    user_json,
)
from tests.standin.replies import Message, Reply
from tests.standin.rules import Json


class Rest:
    bars_external_apps = False

    @web.middleware
    async def _gate(
        self, request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
        if not request.path.startswith("/api/"):
            return await handler(request)
        token = request.match_info.get("token")
        rejected = self.reject_token or request.headers.get("Authorization") != f"Bot {TOKEN}"
        if not token and rejected and not request.match_info.http_exception:
            return json_response({"message": "401: Unauthorized", "code": 0}, 401)
        try:
            return await handler(request)
        except (web.HTTPNotFound, web.HTTPMethodNotAllowed):
            self.unhandled.append(f"{request.method} {request.path}")
            return json_response(
                {"message": "404: Not Found (the stand-in lacks this route)", "code": 0}, 404
            )
        except RefusedError as error:
            if error.code != 10062:  # recorded once, when the three seconds ran out
                self._record(self._replies.get(token or ""), error.code, error.detail, request.path)
            errors = {
                "errors": {"data": {"_errors": [{"code": "STANDIN", "message": error.detail}]}}
            }
            body = {
                "message": error.message,
                "code": error.code,
                **(errors if error.code == 50035 else {}),
            }
            return json_response(body, error.status)

    async def _about(self, request: web.Request) -> web.Response:
        if request.path.endswith("users/@me"):
            return json_response(user_json(APP))
        if "gateway" in request.path:
            limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
            return json_response(
                {
                    "url": f"ws://{self.address}/ws",
                    "shards": self.shards,
                    "session_start_limit": limit,
                }
            )
        application = {
            "id": str(APP),
            "name": "bot",
            "description": "",
            "icon": None,
            "owner": user_json(OWNER),
            "verify_key": "0",
        }
        return json_response(
            dict(application, bot_public=True, bot_require_code_grant=False, flags=0)
        )

    async def _sync(self, request: web.Request) -> web.Response:
        guild = request.match_info.get("guild")
        if request.method == "PUT":
            commands = await request.json()
            require(rules.commands(commands))
            self._scopes[guild] = commands
            self._ids = {command["name"]: snowflake() for command in commands} | self._ids
            self.syncs += 1
        elif request.method != "GET":
            raise web.HTTPNotFound
        common = {"application_id": str(APP), "version": "1", "description": ""} | (
            {"guild_id": guild} if guild else {}
        )
        return json_response(
            [
                common | as_stored(c) | {"id": self._ids[c["name"]]}
                for c in self._scopes.get(guild, [])
            ]
        )

    async def _download(self, request: web.Request) -> web.Response:
        body = self._cdn.get(request.match_info["id"])
        return web.Response(status=404) if body is None else web.Response(body=body)

    def _upload(self, name: str, body: bytes) -> Json:
        self._cdn[key := snowflake()] = body
        url, kind = f"http://{self.address}/cdn/{key}/{name}", mimetypes.guess_type(name)[0]
        return {
            "id": key,
            "filename": name,
            "size": len(body),
            "url": url,
            "proxy_url": url,
            "content_type": kind,
        }

    @staticmethod
    async def _read(request: web.Request) -> tuple[Json, Files]:
        if not request.content_type.startswith("multipart/"):
            return await request.json(), []
        payload, files = {}, []
        async for part in await request.multipart():
            assert isinstance(part, BodyPartReader)
            body = bytes(await part.read())
            if part.name == "payload_json":
                payload = json.loads(body)
            elif len(body) > FILE_LIMIT:
                raise RefusedError(413, 40005, "Request entity too large")
            else:
                files.append((part.filename or "file", body))
        return payload, files

    def _blank(self, channel: str, flags: int, reply: Reply | None) -> Message:
        data: Json = {
            "id": snowflake(),
            "channel_id": channel,
            "author": user_json(APP),
            "type": 0,
            "content": "",
            "embeds": [],
            "components": [],
            "attachments": [],
            "flags": flags,
            "timestamp": DATE,
            "edited_timestamp": None,
            "tts": False,
            "pinned": False,
            "mention_everyone": False,
            "mentions": [],
            "mention_roles": [],
        }
        if reply:
            origin = {
                key: reply.event[key] for key in ("id", "type", "authorizing_integration_owners")
            }
            data |= {"type": 20, "webhook_id": str(APP), "application_id": str(APP)}
            data["interaction_metadata"] = origin | {"user": user_json(reply.where["user"])}
        self._messages[data["id"]] = message = Message(data, reply=reply)
        return message

    def _write(self, message: Message, payload: Json, files: Files) -> Message:
        """Apply a create or an edit, all or nothing. Who can see a message never changes."""
        data = dict(message.data)
        data["flags"] = (data["flags"] | (payload.get("flags") or 0) & ~EPHEMERAL) & ~LOADING
        data |= {
            key: payload[key] or type(data[key])()
            for key in ("content", "embeds", "components")
            if key in payload
        }
        if "attachments" in payload:
            kept = {str(attachment["id"]) for attachment in payload["attachments"] or ()}
            data["attachments"] = [
                attachment for attachment in data["attachments"] if attachment["id"] in kept
            ]
        data["attachments"] = data["attachments"] + [self._upload(*file) for file in files]
        require(rules.message(data))
        if not (
            data["content"].strip() or data["embeds"] or data["components"] or data["attachments"]
        ):
            raise RefusedError(400, 50006, "Cannot send an empty message")
        items = list(rules.walk(data["components"]))
        free = (n for n in itertools.count(1) if all(item.get("id") != n for item in items))
        for item in items:
            item["id"] = item.get("id") or next(free)
        message.data, message.allowed_mentions = data, payload.get("allowed_mentions")
        message.files = {
            attachment["filename"]: self._cdn[attachment["id"]]
            for attachment in data["attachments"]
        }
        return message

    async def _callback(self, request: web.Request) -> web.Response:
        payload, files = await self._read(request)
        reply = self._replies.get(request.match_info["token"])
        if reply and reply.callback_type:
            raise RefusedError(400, 40060, "Interaction has already been acknowledged.")
        if reply and (reply._expired or reply._age() > ACK_LIMIT):
            reply.ack_seconds = reply.ack_seconds or reply._age()
            self._expire(reply)
            reply._changed.set()
        if reply is None or reply._expired:
            raise RefusedError(404, 10062, "Unknown interaction")
        kind, data, message, arrived = (
            payload["type"],
            payload.get("data") or {},
            None,
            reply._age(),
        )
        allowed = {2: (4, 5, 9), 3: (4, 5, 6, 7, 9), 4: (8,), 5: (4, 5, 6, 7)}[reply.event["type"]]
        if kind not in allowed or (kind == 7 and not reply.source):
            require(iter([f"type: callback {kind} does not fit this interaction"]))
        if kind in (4, 5):
            is_forced = self.bars_external_apps and reply.where["installed"] == "user"
            flags = EPHEMERAL if is_forced else (data.get("flags") or 0) & EPHEMERAL
            message = self._blank(reply.event["channel_id"], flags | LOADING, reply)
        if kind in (4, 7):
            message = message or reply.source
            assert message
            self._write(message, data, files)
        elif kind == 8:
            require(rules.choices(data["choices"]))
            reply.choices = data["choices"]
        elif kind == 9:
            require(rules.modal(data))
            reply.modal = data
        reply.callback_type, reply.ack_seconds, reply._original = (
            kind,
            arrived,
            message or reply.source,
        )
        reply._touch(message)
        summary, resource = {"id": reply.event["id"], "type": reply.event["type"]}, {"type": kind}
        if message:
            summary |= {
                "response_message_id": message.data["id"],
                "response_message_loading": kind == 5,
            }
            summary["response_message_ephemeral"] = message.ephemeral
            resource |= {"message": message.data} if kind != 5 else {}
        return json_response({"interaction": summary, "resource": resource})

    def _webhook(self, request: web.Request) -> Reply:
        reply = self._replies.get(request.match_info["token"])
        if reply is None or not reply.callback_type:
            raise RefusedError(404, 10015, "Unknown Webhook")
        if reply._age() > 15 * 60:
            raise RefusedError(401, 50027, "Invalid Webhook Token")
        return reply

    async def _followup(self, request: web.Request) -> web.Response:
        payload, files = await self._read(request)
        reply = self._webhook(request)
        message = reply._original
        # As on Discord, a follow-up to "thinking..." takes its place, and so keeps its visibility.
        if not message or message.deleted or not message.data["flags"] & LOADING:
            if reply.where["installed"] == "user" and reply._followups >= 5:
                raise RefusedError(
                    400, 40094, "This interaction has hit the maximum number of follow up messages"
                )
            message = self._blank(
                reply.event["channel_id"], (payload.get("flags") or 0) & EPHEMERAL, reply
            )
        reply._touch(self._write(message, payload, files))
        reply._followups += 1
        return json_response(message.data)

    async def _post(self, request: web.Request) -> web.Response:
        payload, files = await self._read(request)
        self.posts.append(
            self._write(self._blank(request.match_info["channel"], 0, None), payload, files)
        )
        return json_response(self.posts[-1].data)

    async def _existing(self, request: web.Request) -> web.Response:
        payload, files = await self._read(request) if request.method == "PATCH" else ({}, [])
        reply, key = (
            self._webhook(request) if "token" in request.match_info else None,
            request.match_info["message"],
        )
        message = reply._original if reply and key == "@original" else self._messages.get(key)
        if message is None or message.deleted or (message.ephemeral and not reply):
            raise RefusedError(404, 10008, "Unknown Message")
        if request.method == "PATCH":
            self._write(message, payload, files)
        message.deleted = request.method == "DELETE"
        if request.method != "GET" and (reply := reply or message.reply):
            reply._touch(message)
        return web.Response(status=204) if message.deleted else json_response(message.data)
