BEGIN TRANSACTION;
CREATE TABLE alerts (
	position INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	meeting TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	body JSON NOT NULL, 
	FOREIGN KEY(meeting) REFERENCES meetings (id) ON DELETE CASCADE
);
INSERT INTO "alerts" VALUES(1,'team~planning',1,'{"alert":{"id":"1","kind":"drift","analyzer":"drift","severity":"warning","message":"The conversation has moved away from the agenda.","next_step":"Return to “Launch date and marketing plan”.","utterance":"34","time":187.8,"evidence":["30","32","33","34"],"keywords":["portugal","holiday","cottage","surfing","camping"],"url":null,"status":"cleared","acknowledged":true,"wrong":false},"key":"","began":[183.3,36],"fired":[183.3,36],"ended":[243.8,46],"raised":35,"changed":51}');
INSERT INTO "alerts" VALUES(2,'call',1,'{"alert":{"id":"1","kind":"off_script","analyzer":"adherence","severity":"warning","message":"The talk has left the script for a while.","next_step":"Bring the call back to the next step.","utterance":"14","time":124.5,"evidence":["12","14"],"keywords":[],"url":null,"status":"cleared","acknowledged":false,"wrong":false},"key":"","began":[114.1,16],"fired":[114.1,16],"ended":[183.2,23],"raised":1,"changed":1}');
INSERT INTO "alerts" VALUES(3,'call',2,'{"alert":{"id":"2","kind":"forbidden_phrase","analyzer":"adherence","severity":"critical","message":"“you always” is on the list of things not to say.","next_step":"Say “In today''s lesson I saw…” instead.","utterance":"21","time":190.6,"evidence":["21"],"keywords":[],"url":null,"status":"cleared","acknowledged":false,"wrong":false},"key":"21:you always","began":[183.2,23],"fired":[183.2,23],"ended":[250.6,30],"raised":1,"changed":1}');
INSERT INTO "alerts" VALUES(4,'call',3,'{"alert":{"id":"3","kind":"step_skipped","analyzer":"adherence","severity":"warning","message":"The call has reached “Close with a plan” without “Practise it”.","next_step":"Go back to it, or tick it.","utterance":"28","time":258.9,"evidence":["28"],"keywords":[],"url":null,"status":"cleared","acknowledged":false,"wrong":false},"key":"practise-it","began":[250.6,30],"fired":[250.6,30],"ended":[284.6,35],"raised":1,"changed":1}');
INSERT INTO "alerts" VALUES(5,'thread',1,'{"alert":{"id":"1","kind":"drift","analyzer":"drift","severity":"warning","message":"The thread has moved away from its subject for 4 posts.","next_step":"Bring it back to “My sourdough starter will not rise”, or move these posts to a thread of their own.","utterance":"9","time":13500.0,"evidence":["6","7","8","9"],"keywords":["warranty","fridge","refused","manufacturer","repair"],"url":null,"status":"cleared","acknowledged":false,"wrong":false},"key":"","began":[13500.0,11],"fired":[13500.0,11],"ended":[19500.0,15],"raised":1,"changed":1}');
CREATE TABLE events (
	meeting TEXT NOT NULL, 
	position INTEGER NOT NULL, 
	seq INTEGER NOT NULL, 
	utterance TEXT, 
	arrived DOUBLE, 
	body JSON NOT NULL, 
	PRIMARY KEY (meeting, position), 
	FOREIGN KEY(meeting) REFERENCES meetings (id) ON DELETE CASCADE
);
INSERT INTO "events" VALUES('team~planning',1,1,NULL,NULL,'{"type":"settings","analyzers":{"adherence":{"enabled":true,"speaker":null,"off_script_seconds":10.0},"agenda":{"enabled":true},"alignment":{"enabled":true,"concepts":100,"source":"conversation","document":null,"merge_variants":true,"synonyms":{},"rivals":[],"filters":[],"window":200},"decisions":{"enabled":true},"drift":{"enabled":true,"sensitivity":"normal","method":"combined","context":"syntagmatic","exempt":[]},"notes":{"enabled":true},"overload":{"enabled":true,"alert_at":0.99,"model":null,"alert_at_rating":5.0},"participation":{"enabled":true,"alerts":true,"severity":"info","monologue_seconds":null,"silence_seconds":null,"share":null,"interruptions":null,"words_per_minute":null},"ratings":{"enabled":true}},"versions":{"meeting-monitor":"0.1.0","model":"afdb6f1a0e45b715"}}');
INSERT INTO "events" VALUES('team~planning',2,1,NULL,NULL,'{"type":"meeting","title":"Mobile app launch planning","kind":"meeting","agenda":["Checkout bugs in the mobile app (3 min)","Launch date and marketing plan (4 min)","Support staffing for launch week (6 min)"],"group":"Launch"}');
INSERT INTO "events" VALUES('team~planning',3,2,'1',NULL,'{"type":"utterance","id":"1","text":"Morning, everyone. Three things today: the checkout bugs in the mobile app, the launch date and marketing, and support staffing.","speaker":"Ana","start":0.0,"end":9.1}');
INSERT INTO "events" VALUES('team~planning',4,3,'2',NULL,'{"type":"utterance","id":"2","text":"Sounds good.","speaker":"Ben","start":10.0,"end":11.0}');
INSERT INTO "events" VALUES('team~planning',5,4,'3',NULL,'{"type":"utterance","id":"3","start":11.9,"end":14.9,"text":""}');
INSERT INTO "events" VALUES('team~planning',6,5,'4',NULL,'{"type":"utterance","id":"4","text":"We had eleven open bugs in checkout on Monday, and we are down to four.","speaker":"Ben","start":15.8,"end":20.8}');
INSERT INTO "events" VALUES('team~planning',7,6,'5',NULL,'{"type":"utterance","id":"5","text":"The worst one is the payment screen freezing when a card is declined.","speaker":"Ben","start":21.7,"end":26.7}');
INSERT INTO "events" VALUES('team~planning',8,7,'6',NULL,'{"type":"utterance","id":"6","text":"Is that on both iPhone and Android?","speaker":"Chloe","start":27.6,"end":30.1}');
INSERT INTO "events" VALUES('team~planning',9,8,'7',NULL,'{"type":"utterance","id":"7","text":"Only Android. The app waits for an answer from the payment service that never comes.","speaker":"Ben","start":31.0,"end":37.0}');
INSERT INTO "events" VALUES('team~planning',10,9,'8',NULL,'{"type":"utterance","id":"8","text":"Customers see that as being charged twice, because they press pay again.","speaker":"Dev","start":37.9,"end":43.0}');
INSERT INTO "events" VALUES('team~planning',11,10,'9',NULL,'{"type":"utterance","id":"9","text":"They are not charged twice, but the order does show twice in the app.","speaker":"Ben","start":43.9,"end":48.8}');
INSERT INTO "events" VALUES('team~planning',12,11,'10',NULL,'{"type":"utterance","id":"10","text":"How long will the fix take?","speaker":"Ana","start":49.7,"end":51.7}');
INSERT INTO "events" VALUES('team~planning',13,12,'11',NULL,'{"type":"utterance","id":"11","text":"The fix is written. It needs two days of testing on older phones.","speaker":"Ben","start":52.6,"end":57.2}');
INSERT INTO "events" VALUES('team~planning',14,13,'12',NULL,'{"type":"utterance","id":"12","text":"And the discount codes? I could not get one to work in checkout yesterday.","speaker":"Chloe","start":58.1,"end":63.4}');
INSERT INTO "events" VALUES('team~planning',15,14,'13',NULL,'{"type":"utterance","id":"13","text":"That is the second bug. A discount code is lost if you go back to the basket.","speaker":"Ben","start":64.3,"end":69.8}');
INSERT INTO "events" VALUES('team~planning',16,15,'14',NULL,'{"type":"utterance","id":"14","text":"We get about five support tickets a day about that from the beta customers.","speaker":"Dev","start":70.7,"end":76.1}');
INSERT INTO "events" VALUES('team~planning',17,16,'15',NULL,'{"type":"utterance","id":"15","text":"Right. It is a small fix, and it will be in the same build as the payment fix.","speaker":"Ben","start":77.0,"end":82.5}');
INSERT INTO "events" VALUES('team~planning',18,17,'16',NULL,'{"type":"utterance","id":"16","text":"What are the other two bugs?","speaker":"Ana","start":83.4,"end":85.4}');
INSERT INTO "events" VALUES('team~planning',19,18,'17',NULL,'{"type":"utterance","id":"17","text":"The delivery address form cuts off long street names, and the order total rounds wrongly in euros.","speaker":"Ben","start":86.3,"end":93.3}');
INSERT INTO "events" VALUES('team~planning',20,19,'18',NULL,'{"type":"utterance","id":"18","text":"The order total has to be right before launch. The address form could wait.","speaker":"Chloe","start":94.2,"end":99.6}');
INSERT INTO "events" VALUES('team~planning',21,20,'19',NULL,'{"type":"utterance","id":"19","text":"I agree. So three fixes in the next build of the app, and the address form after launch.","speaker":"Ben","start":100.5,"end":106.8}');
INSERT INTO "events" VALUES('team~planning',22,21,'20',NULL,'{"type":"utterance","id":"20","text":"Good. When can the testers have that build?","speaker":"Ana","start":107.7,"end":110.7}');
INSERT INTO "events" VALUES('team~planning',23,22,'21',NULL,'{"type":"utterance","id":"21","text":"Thursday morning, if the payment tests pass.","speaker":"Ben","start":111.6,"end":114.8}');
INSERT INTO "events" VALUES('team~planning',24,23,'22',NULL,'{"type":"utterance","id":"22","text":"I will ask the beta customers who reported the checkout bugs to try it.","speaker":"Dev","start":115.7,"end":120.8}');
INSERT INTO "events" VALUES('team~planning',25,24,'23',NULL,'{"type":"utterance","id":"23","text":"Thanks. That takes us to the launch date and the marketing plan. Chloe?","speaker":"Ana","start":121.7,"end":126.7}');
INSERT INTO "events" VALUES('team~planning',26,25,'24',NULL,'{"type":"utterance","id":"24","text":"If the build is ready on Thursday, we could launch the app on the fourteenth.","speaker":"Chloe","start":127.6,"end":133.1}');
INSERT INTO "events" VALUES('team~planning',27,26,'25',NULL,'{"type":"utterance","id":"25","text":"The app store review can take three days, so the fourteenth is tight.","speaker":"Ben","start":134.0,"end":139.0}');
INSERT INTO "events" VALUES('team~planning',28,27,'26',NULL,'{"type":"utterance","id":"26","text":"Then the twenty-first. The launch email and the adverts can move by a week.","speaker":"Chloe","start":139.9,"end":145.2}');
INSERT INTO "events" VALUES('team~planning',29,28,'27',NULL,'{"type":"utterance","id":"27","text":"Does moving the launch change the marketing budget?","speaker":"Ana","start":146.1,"end":149.8}');
INSERT INTO "events" VALUES('team~planning',30,29,'28',NULL,'{"type":"utterance","id":"28","text":"Not much. The adverts are not booked yet, and the press release has no date on it.","speaker":"Chloe","start":150.7,"end":156.5}');
INSERT INTO "events" VALUES('team~planning',31,30,'29',NULL,'{"type":"utterance","id":"29","text":"The twenty-first is better for support too.","speaker":"Dev","start":157.4,"end":160.5}');
INSERT INTO "events" VALUES('team~planning',32,31,'30',NULL,'{"type":"utterance","id":"30","text":"The only snag is that I am on holiday the week before.","speaker":"Chloe","start":161.4,"end":165.2}');
INSERT INTO "events" VALUES('team~planning',33,32,'31',NULL,'{"type":"utterance","id":"31","text":"Oh nice, where are you going?","speaker":"Dev","start":166.1,"end":168.2}');
INSERT INTO "events" VALUES('team~planning',34,33,'32',NULL,'{"type":"utterance","id":"32","text":"Portugal. My sister rented a cottage by the beach, and we are taking the kids surfing.","speaker":"Chloe","start":169.1,"end":175.3}');
INSERT INTO "events" VALUES('team~planning',35,34,'33',NULL,'{"type":"utterance","id":"33","text":"I love Portugal. We went camping there last summer and ate grilled sardines every night.","speaker":"Ben","start":176.2,"end":182.4}');
INSERT INTO "events" VALUES('team~planning',36,35,'34',NULL,'{"type":"utterance","id":"34","text":"My kids will not touch fish. They live on pizza and ice cream.","speaker":"Chloe","start":183.3,"end":187.8}');
INSERT INTO "events" VALUES('team~planning',37,36,'35',NULL,'{"type":"utterance","id":"35","text":"Mine are the same. My daughter had pancakes for dinner three times last weekend.","speaker":"Dev","start":188.7,"end":194.4}');
INSERT INTO "events" VALUES('team~planning',38,37,'36',NULL,'{"type":"utterance","id":"36","text":"You have to try the custard tarts. There is a little bakery near the castle in Lisbon.","speaker":"Ben","start":195.3,"end":201.4}');
INSERT INTO "events" VALUES('team~planning',39,38,'37',NULL,'{"type":"utterance","id":"37","text":"My husband keeps talking about those. He wants to go to a football match too.","speaker":"Chloe","start":202.3,"end":207.8}');
INSERT INTO "events" VALUES('team~planning',40,39,'38',NULL,'{"type":"utterance","id":"38","text":"Who is looking after your dog?","speaker":"Dev","start":208.7,"end":210.9}');
INSERT INTO "events" VALUES('team~planning',41,40,'39',NULL,'{"type":"utterance","id":"39","text":"My neighbour. The puppy already chewed through her garden hose and two pairs of slippers.","speaker":"Chloe","start":211.8,"end":218.1}');
INSERT INTO "events" VALUES('team~planning',42,41,'40',NULL,'{"type":"utterance","id":"40","text":"Ha! Our cat just sulks under the sofa for a week when we come home from holiday.","speaker":"Ben","start":219.0,"end":224.7}');
INSERT INTO "events" VALUES('team~planning',43,42,'41',NULL,'{"type":"utterance","id":"41","text":"We took our dog to the mountains once and he was sick in the car the whole way.","speaker":"Dev","start":225.6,"end":231.3}');
INSERT INTO "events" VALUES('team~planning',44,43,'42',NULL,'{"type":"utterance","id":"42","text":"Poor thing. I just hope the weather is warm enough for swimming.","speaker":"Chloe","start":232.2,"end":236.8}');
INSERT INTO "events" VALUES('team~planning',45,44,'43',NULL,'{"type":"utterance","id":"43","text":"The sea is freezing there, even in August. Take wetsuits for the children.","speaker":"Ben","start":237.7,"end":242.9}');
INSERT INTO "events" VALUES('team~planning',46,45,'44',NULL,'{"type":"utterance","id":"44","text":"Let us get back to the launch date. Chloe, can the marketing be ready before you go?","speaker":"Ana","start":243.8,"end":249.8}');
INSERT INTO "events" VALUES('team~planning',47,46,'45',NULL,'{"type":"utterance","id":"45","text":"Yes. I will schedule the launch email and book the adverts this week.","speaker":"Chloe","start":250.7,"end":255.7}');
INSERT INTO "events" VALUES('team~planning',48,47,'46',NULL,'{"type":"utterance","id":"46","text":"And I will send the app to the store for review on the fifteenth.","speaker":"Ben","start":256.6,"end":261.2}');
INSERT INTO "events" VALUES('team~planning',49,48,'5',NULL,'{"type":"utterance","id":"5","text":"The payment screen freezes.","speaker":"Ben","start":21.7,"end":26.7,"revision":1,"room":{"floor":2}}');
INSERT INTO "events" VALUES('team~planning',50,49,NULL,NULL,'{"type":"delete","id":"3"}');
INSERT INTO "events" VALUES('team~planning',51,50,NULL,NULL,'{"type":"rename","speaker":"Dev","to":"Devi"}');
INSERT INTO "events" VALUES('team~planning',52,51,NULL,NULL,'{"type":"acknowledge","alert":"1"}');
INSERT INTO "events" VALUES('team~planning',53,52,NULL,263.656,'{"type":"snooze","kind":"drift"}');
INSERT INTO "events" VALUES('team~planning',54,53,NULL,NULL,'{"type":"poll","poll":"q1","question":"Which date?","options":["14th","21st"]}');
INSERT INTO "events" VALUES('team~planning',55,54,NULL,NULL,'{"type":"vote","poll":"q1","member":"Ana","choice":1,"confidence":0.7}');
INSERT INTO "events" VALUES('team~planning',56,55,NULL,NULL,'{"type":"round","poll":"q1","round":"discussion"}');
INSERT INTO "events" VALUES('team~planning',57,56,NULL,NULL,'{"type":"round","poll":"q1","round":"after"}');
INSERT INTO "events" VALUES('team~planning',58,57,NULL,NULL,'{"type":"vote","poll":"q1","member":"Ana","choice":1,"confidence":0.9}');
INSERT INTO "events" VALUES('team~planning',59,58,NULL,NULL,'{"type":"round","poll":"q1","round":"closed"}');
INSERT INTO "events" VALUES('team~planning',60,59,NULL,NULL,'{"type":"on_topic","utterance":"36"}');
INSERT INTO "events" VALUES('team~planning',61,60,'#47',264.848,'{"type":"utterance","id":"#47","text":"No time given."}');
INSERT INTO "events" VALUES('call',1,1,NULL,NULL,'{"type":"settings","analyzers":{"adherence":{"enabled":true,"speaker":null,"off_script_seconds":10.0},"agenda":{"enabled":true},"alignment":{"enabled":true,"concepts":100,"source":"conversation","document":null,"merge_variants":true,"synonyms":{},"rivals":[],"filters":[],"window":200},"decisions":{"enabled":true},"drift":{"enabled":true,"sensitivity":"normal","method":"combined","context":"syntagmatic","exempt":[]},"notes":{"enabled":true},"overload":{"enabled":true,"alert_at":0.99,"model":null,"alert_at_rating":5.0},"participation":{"enabled":true,"alerts":true,"severity":"info","monologue_seconds":null,"silence_seconds":null,"share":null,"interruptions":null,"words_per_minute":null},"ratings":{"enabled":true}},"versions":{"meeting-monitor":"0.1.0","model":"afdb6f1a0e45b715"}}');
INSERT INTO "events" VALUES('call',2,1,NULL,NULL,'{"type":"meeting","title":"Coaching call: Maya and Jonas","kind":"coaching","script":{"title":"Checking for understanding","speaker":"Maya","steps":[{"id":"ask-for-their-view","title":"Ask for their view","text":"Thank you for letting me watch your lesson. Before I share my notes, I would like to hear your own view. How do you think the lesson went? Tell me about one part that worked and one part that you would change.","due":60.0},{"id":"praise-a-strength","title":"Praise a strength","text":"One thing you did very well was giving clear directions. You broke the task into numbered steps and wrote them on the board. That matters because students could start work straight away, without waiting for you to repeat yourself."},{"id":"name-one-skill","title":"Name one skill","text":"The skill I want you to work on is checking for understanding. Asking \"does everyone get it?\" only tells you who is confident. Instead, have every student show an answer at the same time, for example on a mini whiteboard, so that you can see who is confused before you move on."},{"id":"practise-it","title":"Practise it","text":"Let''s rehearse that now. I will play the class and you will be the teacher. Pose a question from tomorrow''s lesson and ask us all to show our answers. I will get one wrong on purpose, so that you can practise responding, and then we will run it again."},{"id":"close-with-a-plan","title":"Close with a plan","text":"You have done good work today, and I am confident that you can do this. Try it at least twice in tomorrow''s lesson. I will visit your classroom again next week to see how it is going. Thank you for your time."}],"avoid":[{"text":"you always","instead":"In today''s lesson I saw…"},{"text":"it''s not that hard","instead":"This takes practice."}],"synonyms":{"whiteboard":["slate","dry-erase board"]}}}');
INSERT INTO "events" VALUES('call',3,1,'1',NULL,'{"type":"utterance","id":"1","text":"Hi Jonas, thanks for having me in this morning. I enjoyed that.","speaker":"Maya","start":1.0,"end":6.7}');
INSERT INTO "events" VALUES('call',4,1,'2',NULL,'{"type":"utterance","id":"2","text":"Oh, good. I was pretty nervous with you sitting at the back.","speaker":"Jonas","start":7.7,"end":13.4}');
INSERT INTO "events" VALUES('call',5,1,'3',NULL,'{"type":"utterance","id":"3","text":"It didn''t show. So before I get into my notes, I''d love your take. How did you feel the lesson went?","speaker":"Maya","start":14.4,"end":23.9}');
INSERT INTO "events" VALUES('call',6,1,'4',NULL,'{"type":"utterance","id":"4","text":"Mostly okay, I think. They got going on the fractions task really fast, which doesn''t usually happen on a Monday.","speaker":"Jonas","start":24.9,"end":34.0}');
INSERT INTO "events" VALUES('call',7,1,'5',NULL,'{"type":"utterance","id":"5","text":"Mm-hm. And is there a part you''d do differently?","speaker":"Maya","start":35.0,"end":39.4}');
INSERT INTO "events" VALUES('call',8,1,'6',NULL,'{"type":"utterance","id":"6","text":"The end. I looked at the exit tickets and about half of them had added the denominators. I honestly thought they had it.","speaker":"Jonas","start":40.4,"end":50.8}');
INSERT INTO "events" VALUES('call',9,1,'7',NULL,'{"type":"utterance","id":"7","text":"Okay, hold on to that, because we''ll come back to it. First I want to tell you what I thought was really strong.","speaker":"Maya","start":51.8,"end":62.2}');
INSERT INTO "events" VALUES('call',10,1,'8',NULL,'{"type":"utterance","id":"8","text":"Your directions were so clear. You had them up on the board, one, two, three, and you walked through each step.","speaker":"Maya","start":63.2,"end":72.7}');
INSERT INTO "events" VALUES('call',11,1,'9',NULL,'{"type":"utterance","id":"9","text":"I started doing that last week.","speaker":"Jonas","start":73.7,"end":76.9}');
INSERT INTO "events" VALUES('call',12,1,'10',NULL,'{"type":"utterance","id":"10","text":"Well, keep it. Every table was working within about twenty seconds, and you didn''t have to say any of it twice. That buys you a lot of time.","speaker":"Maya","start":77.9,"end":90.4}');
INSERT INTO "events" VALUES('call',13,1,'11',NULL,'{"type":"utterance","id":"11","text":"That''s good to hear. It''s been noisy with the building work outside, so I figured writing it down would help.","speaker":"Jonas","start":91.4,"end":100.5}');
INSERT INTO "events" VALUES('call',14,1,'12',NULL,'{"type":"utterance","id":"12","text":"Oh, the building work. Is that the new gym? They told us it would be finished by Easter.","speaker":"Maya","start":101.5,"end":109.8}');
INSERT INTO "events" VALUES('call',15,1,'13',NULL,'{"type":"utterance","id":"13","text":"I heard October now.","speaker":"Jonas","start":110.8,"end":113.1}');
INSERT INTO "events" VALUES('call',16,1,'14',NULL,'{"type":"utterance","id":"14","text":"October! It''s like my kitchen. We were promised six weeks, and we''ve been cooking on a camping stove in the garage since January.","speaker":"Maya","start":114.1,"end":124.5}');
INSERT INTO "events" VALUES('call',17,1,'15',NULL,'{"type":"utterance","id":"15","text":"The plumber went to Portugal, the tiles came in the wrong colour, and then the dog walked through the wet cement.","speaker":"Maya","start":125.5,"end":135.0}');
INSERT INTO "events" VALUES('call',18,1,'16',NULL,'{"type":"utterance","id":"16","text":"Oh no. What kind of dog?","speaker":"Jonas","start":136.0,"end":139.2}');
INSERT INTO "events" VALUES('call',19,1,'17',NULL,'{"type":"utterance","id":"17","text":"A beagle, so no regrets at all. We''ve decided to keep the paw prints. My husband wants to varnish them and tell guests it''s a feature.","speaker":"Maya","start":140.2,"end":151.9}');
INSERT INTO "events" VALUES('call',20,1,'18',NULL,'{"type":"utterance","id":"18","text":"And we''ve eaten so much takeaway that the pizza place sent us a birthday card. If you ever renovate, double the budget and move in with your parents.","speaker":"Maya","start":152.9,"end":165.4}');
INSERT INTO "events" VALUES('call',21,1,'19',NULL,'{"type":"utterance","id":"19","text":"I rent, so I think I''m safe for now.","speaker":"Jonas","start":166.4,"end":170.8}');
INSERT INTO "events" VALUES('call',22,1,'20',NULL,'{"type":"utterance","id":"20","text":"Very wise. Anyway, sorry. Those exit tickets. The one thing I''d like us to work on is how you check that they understand.","speaker":"Maya","start":171.8,"end":182.2}');
INSERT INTO "events" VALUES('call',23,1,'21',NULL,'{"type":"utterance","id":"21","text":"You always ask, does everybody get it, and three confident kids nod, and you move on.","speaker":"Maya","start":183.2,"end":190.6}');
INSERT INTO "events" VALUES('call',24,1,'22',NULL,'{"type":"utterance","id":"22","text":"Yeah. And the ones who are lost just keep their heads down.","speaker":"Jonas","start":191.6,"end":197.3}');
INSERT INTO "events" VALUES('call',25,1,'23',NULL,'{"type":"utterance","id":"23","text":"Right. So instead, get an answer from everyone at once. They each write it on a slate and hold it up together.","speaker":"Maya","start":198.3,"end":208.3}');
INSERT INTO "events" VALUES('call',26,1,'24',NULL,'{"type":"utterance","id":"24","text":"Then you can see in two seconds who''s confused, while there''s still time to do something about it.","speaker":"Maya","start":209.3,"end":217.6}');
INSERT INTO "events" VALUES('call',27,1,'25',NULL,'{"type":"utterance","id":"25","text":"We''ve got a box of those in the cupboard. What do I do if half of them have it wrong, though?","speaker":"Jonas","start":218.6,"end":228.1}');
INSERT INTO "events" VALUES('call',28,1,'26',NULL,'{"type":"utterance","id":"26","text":"Then you''ve found out at ten past nine and not at lunchtime. You stop, and you do one more example with them.","speaker":"Maya","start":229.1,"end":239.1}');
INSERT INTO "events" VALUES('call',29,1,'27',NULL,'{"type":"utterance","id":"27","text":"Okay. I''m a bit worried I''ll freeze when I see all the wrong answers, but I can give it a go.","speaker":"Jonas","start":240.1,"end":249.6}');
INSERT INTO "events" VALUES('call',30,1,'28',NULL,'{"type":"utterance","id":"28","text":"You''ll be fine. Look, you''ve done really good work today, and I''m sure you can pull this off.","speaker":"Maya","start":250.6,"end":258.9}');
INSERT INTO "events" VALUES('call',31,1,'29',NULL,'{"type":"utterance","id":"29","text":"So try it a couple of times in tomorrow''s lesson, and I''ll pop into your classroom next week to see how you''re getting on.","speaker":"Maya","start":259.9,"end":270.7}');
INSERT INTO "events" VALUES('call',32,1,'30',NULL,'{"type":"utterance","id":"30","text":"Thursday would be best. We''re starting on mixed numbers.","speaker":"Jonas","start":271.7,"end":276.1}');
INSERT INTO "events" VALUES('call',33,1,'31',NULL,'{"type":"utterance","id":"31","text":"Thursday it is. Thanks for your time, Jonas.","speaker":"Maya","start":277.1,"end":281.1}');
INSERT INTO "events" VALUES('call',34,1,'32',NULL,'{"type":"utterance","id":"32","text":"Thanks, Maya.","speaker":"Jonas","start":282.1,"end":283.6}');
INSERT INTO "events" VALUES('call',35,1,NULL,NULL,'{"type":"end"}');
INSERT INTO "events" VALUES('thread',1,1,NULL,NULL,'{"type":"settings","analyzers":{"adherence":{"enabled":true,"speaker":null,"off_script_seconds":10.0},"agenda":{"enabled":true},"alignment":{"enabled":true,"concepts":100,"source":"conversation","document":null,"merge_variants":true,"synonyms":{},"rivals":[],"filters":[],"window":200},"decisions":{"enabled":true},"drift":{"enabled":true,"sensitivity":"normal","method":"combined","context":"syntagmatic","exempt":[]},"notes":{"enabled":true},"overload":{"enabled":true,"alert_at":0.99,"model":null,"alert_at_rating":5.0},"participation":{"enabled":true,"alerts":true,"severity":"info","monologue_seconds":null,"silence_seconds":null,"share":null,"interruptions":null,"words_per_minute":null},"ratings":{"enabled":true}},"versions":{"meeting-monitor":"0.1.0","model":"afdb6f1a0e45b715"}}');
INSERT INTO "events" VALUES('thread',2,1,NULL,NULL,'{"type":"meeting","title":"My sourdough starter will not rise","kind":"forum","anchor":"My sourdough starter will not rise. It is ten days old, and I feed it white flour and tap water once a day. It makes a few bubbles and smells like nail polish, but it never doubles. How do I get it strong enough to bake bread?","group":"Home bakers"}');
INSERT INTO "events" VALUES('thread',3,1,'1',NULL,'{"type":"utterance","id":"1","text":"Feed it twice a day with equal weights of flour and water, and keep the jar somewhere warm. A cold kitchen makes a starter very slow.","speaker":"hilde","start":1500.0}');
INSERT INTO "events" VALUES('thread',4,1,'2',NULL,'{"type":"utterance","id":"2","text":"The nail polish smell means the yeast is hungry. Throw away all but a spoonful of starter before each feed, and try some rye flour.","speaker":"oskar","start":3000.0}');
INSERT INTO "events" VALUES('thread',5,1,'3',NULL,'{"type":"utterance","id":"3","text":"Does it have to be wholemeal rye?","speaker":"marta","start":4500.0,"reply_to":"2"}');
INSERT INTO "events" VALUES('thread',6,1,'4',NULL,'{"type":"utterance","id":"4","text":"Wholemeal rye works best, because the bran carries more wild yeast. After a few feeds you can go back to white bread flour.","speaker":"oskar","start":6000.0,"reply_to":"3"}');
INSERT INTO "events" VALUES('thread',7,1,'5',NULL,'{"type":"utterance","id":"5","text":"Chlorine in tap water held my starter back for weeks. It doubled in a day once I fed it with filtered water.","speaker":"priya","start":7500.0}');
INSERT INTO "events" VALUES('thread',8,1,'6',NULL,'{"type":"utterance","id":"6","text":"I keep my sourdough jar on top of the fridge for the warmth. That is, I did until the fridge broke last week.","speaker":"tomas","start":9000.0,"reply_to":"5"}');
INSERT INTO "events" VALUES('thread',9,1,'7',NULL,'{"type":"utterance","id":"7","text":"Which brand was it? Our washing machine died a month after the warranty ran out, and the shop refused to repair it.","speaker":"lena","start":10500.0,"reply_to":"6"}');
INSERT INTO "events" VALUES('thread',10,1,'8',NULL,'{"type":"utterance","id":"8","text":"> the shop refused to repair it\nTypical. I spent two hours on hold with the manufacturer, and the engineer never turned up.","speaker":"tomas","start":12000.0,"reply_to":"7"}');
INSERT INTO "events" VALUES('thread',11,1,'9',NULL,'{"type":"utterance","id":"9","text":"Extended warranties are a racket. My car insurance went up forty percent this year and I have never made a claim.","speaker":"kwame","start":13500.0,"reply_to":"8"}');
INSERT INTO "events" VALUES('thread',12,1,'10',NULL,'{"type":"utterance","id":"10","text":"Sell the car and cycle. Parking downtown costs more than my rent, and the council keeps digging up the roads.","speaker":"lena","start":15000.0,"reply_to":"9"}');
INSERT INTO "events" VALUES('thread',13,1,'11',NULL,'{"type":"utterance","id":"11","text":"Do not get me started on the council. I am voting for anyone who fixes the potholes at the next election.","speaker":"kwame","start":16500.0,"reply_to":"10"}');
INSERT INTO "events" VALUES('thread',14,1,'12',NULL,'{"type":"utterance","id":"12","text":"Back to my starter: after three days of rye flour and filtered water, it doubles in six hours and smells like yoghurt.","speaker":"marta","start":18000.0}');
INSERT INTO "events" VALUES('thread',15,1,'13',NULL,'{"type":"utterance","id":"13","text":"Then the starter is ready to bake with. Mix your dough when it is at its peak, just before it begins to sink.","speaker":"hilde","start":19500.0,"reply_to":"12"}');
INSERT INTO "events" VALUES('thread',16,1,'14',NULL,'{"type":"utterance","id":"14","text":"Well done. Keep a little starter in the fridge as a backup, and feed it flour and water once a week.","speaker":"priya","start":21000.0,"reply_to":"12"}');
INSERT INTO "events" VALUES('thread',17,1,NULL,NULL,'{"type":"end"}');
CREATE TABLE format_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT format_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "format_version" VALUES('1');
CREATE TABLE leases (
	name TEXT NOT NULL, 
	holder TEXT NOT NULL, 
	PRIMARY KEY (name)
);
CREATE TABLE meetings (
	id TEXT NOT NULL, 
	workspace TEXT, 
	created DOUBLE NOT NULL, 
	updated DOUBLE NOT NULL, 
	bookmark JSON NOT NULL, 
	summary JSON NOT NULL, 
	ended BOOLEAN NOT NULL, 
	due DOUBLE, 
	PRIMARY KEY (id)
);
INSERT INTO "meetings" VALUES('team~planning','team',1.79889505071319460863e+09,1.79889506133801054953e+09,'{"seq":60,"revised":50,"stale_from":null}','{"title":"Mobile app launch planning","kind":"meeting","group":"Launch","date":null,"ended":false,"utterances":46,"alerts":1,"open_alerts":[],"lasting":null,"missed":null,"checklist":null,"figures":{"on_topic":0.73,"adherence":null,"balance":0.935,"overload":0.89}}',0,1.79889535976032018658e+09);
INSERT INTO "meetings" VALUES('call',NULL,1.79889508470765948299e+09,1.79889508470765948299e+09,'{"seq":1,"revised":1,"stale_from":null}','{"title":"Coaching call: Maya and Jonas","kind":"coaching","group":null,"date":null,"ended":true,"utterances":32,"alerts":3,"open_alerts":[],"lasting":null,"missed":"“you always” is on the list of things not to say.","checklist":{"done":4,"steps":5,"missed":1,"percentile":null},"figures":{"on_topic":0.92,"adherence":0.634,"balance":0.893,"overload":0.66}}',1,NULL);
INSERT INTO "meetings" VALUES('thread',NULL,1.79889508584214973451e+09,1.79889508584214973451e+09,'{"seq":1,"revised":1,"stale_from":null}','{"title":"My sourdough starter will not rise","kind":"forum","group":"Home bakers","date":null,"ended":true,"utterances":14,"alerts":1,"open_alerts":[],"lasting":null,"missed":null,"checklist":null,"figures":{"on_topic":0.5,"adherence":null,"balance":1.0,"overload":null}}',1,NULL);
CREATE TABLE memories (
	meeting TEXT NOT NULL, 
	analyzer TEXT NOT NULL, 
	topic TEXT NOT NULL, 
	body JSON NOT NULL, 
	PRIMARY KEY (meeting, analyzer, topic), 
	FOREIGN KEY(meeting) REFERENCES meetings (id) ON DELETE CASCADE
);
INSERT INTO "memories" VALUES('team~planning','decisions','decisions:Launch','{"polls":[{"condition":null,"answers":{"Ana":[0.3,0.1]}}]}');
INSERT INTO "memories" VALUES('call','adherence','script:c2468e6b856c9584','{"script":"c2468e6b856c9584","title":"Checking for understanding","stages":[0.888,0.829,0.866,0.653,0.536,0.629,0.626],"score":0.634,"covered":["ask-for-their-view","praise-a-strength","name-one-skill","close-with-a-plan"],"speaker":"Maya","variant":null}');
CREATE TABLE placements (
	digest TEXT NOT NULL, 
	shard INTEGER NOT NULL, 
	PRIMARY KEY (digest)
);
CREATE TABLE plugin_state (
	"key" TEXT NOT NULL, 
	value JSON NOT NULL, 
	PRIMARY KEY ("key")
);
CREATE TABLE tokens (
	id TEXT NOT NULL, 
	hash TEXT NOT NULL, 
	role TEXT NOT NULL, 
	meeting TEXT, 
	workspace TEXT, 
	name TEXT, 
	PRIMARY KEY (id), 
	UNIQUE (hash), 
	FOREIGN KEY(meeting) REFERENCES meetings (id) ON DELETE CASCADE
);
INSERT INTO "tokens" VALUES('eb737988a3f639f4','61d1bf74fe07478dd3291e1e6c97b753bbcfe267b2f717659a9d1b9d18961e6f','admin',NULL,'team',NULL);
INSERT INTO "tokens" VALUES('5d6072faa840a721','76832ffc4554911ab1f5b529a5e793e4f330bb69430fc18f3bb1456d3084f1ba','view','team~planning','team','Ben');
CREATE INDEX meetings_by_update ON meetings (updated);
CREATE INDEX meetings_by_workspace ON meetings (workspace);
CREATE INDEX events_by_utterance ON events (meeting, utterance);
CREATE UNIQUE INDEX alerts_by_meeting ON alerts (meeting, number);
CREATE INDEX memories_by_topic ON memories (analyzer, topic);
CREATE INDEX tokens_by_meeting ON tokens (meeting);
CREATE INDEX placements_by_shard ON placements (shard);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('alerts',5);
COMMIT;
