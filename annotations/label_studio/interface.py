"""The annotator's screen. It holds no user's text: that travels as task data."""

MODEL_VERSION = "Resight"
LABEL = "Animal"
OTHER_SIDE = "other"
SIDES = ("left", "right", OTHER_SIDE)

LABELING_CONFIG = f"""<View>
  <Header value="$file" size="4"/>
  <Header value="$candidates" size="5" style="white-space: pre-line; font-weight: normal"/>
  <View style="display: flex; gap: 1em">
    <BrushLabels name="mask" toName="image" smart="false">
      <Label value="{LABEL}" background="#ff7a00"/>
    </BrushLabels>
    <KeyPointLabels name="click" toName="image" smart="true" smartOnly="true">
      <Label value="Click an animal" background="#0a84ff"/>
    </KeyPointLabels>
    <RectangleLabels name="box" toName="image" smart="true" smartOnly="true">
      <Label value="Box an animal" background="#0a84ff"/>
    </RectangleLabels>
  </View>
  <Image name="image" value="$image" zoom="true" zoomControl="true"/>
  <View visibleWhen="region-selected">
    <Header value="Individual" size="5"/>
    <TextArea name="individual" toName="image" perRegion="true" editable="true" maxSubmissions="1" rows="1"/>
    <Header value="Side" size="5"/>
    <Choices name="side" toName="image" perRegion="true" showInline="true">
      {"".join(f'<Choice value="{side}"/>' for side in SIDES)}
    </Choices>
  </View>
  <View style="display: none"><TextArea name="edition" toName="image" maxSubmissions="1"/></View>
</View>"""

INSTRUCTIONS = (
    "<p>Select an animal under <b>Regions</b> first. Then correct it with the brush or the eraser, "
    "or change its individual and side below the photo.</p>"
    "<p>Painting with no region selected adds an animal. Deleting a region deletes its animal.</p>"
    "<p>To outline an animal by a click, turn on <b>Auto-Annotation</b>, pick the purple tool (again for boxes) "
    "and then <b>Click an animal</b> or <b>Box an animal</b>. This needs the Label Studio that Resight starts.</p>"
)
